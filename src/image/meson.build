libpng = dependency('libpng')

encode_dep = declare_dependency(
  link_with: static_library('encode', files('encode.c', 'encode_jpeg.c'),
    dependencies: [pixel_dep, libpng, dependency('libjpeg')],
  ),
  dependencies: pixel_dep,
)

image_sources = files(
  'animated.c', 'container.c', 'scale_frame.c',
  'art.c', 'art_land.c', 'art_poster.c', 'backing.c', 'blur.c', 'channel.c', 'color.c', 'format.c',
  'image_input.c', 'module.c', 'orient.c', 'picture.c', 'raw.c', 'scale_kernel.c', 'scaler.c',
  'slide.c', 'decoders/bmp.c', 'decoders/jpeg.c', 'decoders/jpeg_store.c', 'decoders/png.c',
  'decoders/pnm.c', 'pan_zoom.c', 'overlay_image.c', 'caption.c', 'decoders/heif_meta.c', 'metadata/boxes.c',
  'metadata/exif.c', 'metadata/formats.c', 'metadata/iptc.c', 'metadata/values.c',
)
image_libraries = [libpng, dependency('libjpeg'), dependency('libexif'), dependency('lcms2', version: '>= 2.14')]

pangocairo = dependency('pangocairo', required: get_option('text'), include_type: 'system')
image_sources += pangocairo.found() ? files('text.c', 'notice.c', 'typeset.c', 'menu.c', 'menu_layout.c', 'menu_rows.c', 'overlay_text.c') : files('text_none.c')
image_libraries += pangocairo

qrencode = dependency('libqrencode', required: get_option('qr'))
image_sources += files(qrencode.found() ? 'qr.c' : 'qr_none.c')
image_libraries += qrencode

expat = dependency('expat', required: get_option('xmp'))
image_sources += files(expat.found() ? 'metadata/xmp.c' : 'metadata/xmp_none.c')
image_libraries += expat

# The per-pixel loops rely on inlining and vectorising, which -O2 mostly leaves undone.
image_flags = ['-fno-math-errno', get_option('optimization') == '2' ? '-O3' : []]

image_kernels = []
foreach simd : ['sse2', 'neon']
  if simd in simd_flags
    image_kernels += static_library('image-' + simd, 'scale_kernel_@0@.c'.format(simd),
      c_args: simd_flags[simd],
      dependencies: spec_dep,
    )
    image_flags += '-DSCALE_KERNEL_SIMD=SIMD_' + simd.to_upper()
  endif
endforeach

# What the modules call. Exporting everything could override names inside their libraries.
image_exports = []
foreach pattern : ['image_input_*', 'orient_*', 'colorspace_*', 'picture_draw', 'error_set',
                   'hash_bytes']
  image_exports += '-Wl,--export-dynamic-symbol=' + pattern
endforeach

image_library = static_library('image', image_sources,
  dependencies: [pixel_dep, image_libraries],
  c_args: image_flags,
  link_with: image_kernels,
)
image_dep = declare_dependency(
  link_with: image_library,
  link_args: image_exports,
  dependencies: pixel_dep,
)

# The decoders that are loaded on demand: see module.h.
decoder_libraries = {
  'gif': [cc.find_library('gif', has_headers: 'gif_lib.h', required: get_option('gif'))],
  'heif': [dependency('libheif', version: '>= 1.15', required: get_option('heif'))],
  'jxl': [dependency('libjxl', version: '>= 0.7', required: get_option('jxl'))],
  'pdf': [dependency('poppler-glib', version: '>= 21.12', required: get_option('pdf'),
                     include_type: 'system')],
  'svg': [dependency('librsvg-2.0', version: '>= 2.52', required: get_option('svg'),
                     include_type: 'system'),
          dependency('libxml-2.0', required: get_option('svg'), include_type: 'system')],
  'tiff': [dependency('libtiff-4', version: '>= 4.5', required: get_option('tiff'))],
  'webp': [dependency('libwebp', required: get_option('webp')),
           dependency('libwebpdemux', required: get_option('webp'))],
}
decoder_sources = {
  'gif': files('decoders/gif.c'),
  'heif': files('decoders/heif.c', 'decoders/heif_meta.c', 'unpack.c'),
  'jxl': files('decoders/jxl.c', 'unpack.c'),
  'pdf': files('decoders/pdf.c'),
  'svg': files('decoders/svg.c', 'decoders/svg_document.c', 'decoders/svg_picture.c',
               'decoders/svg_variables.c'),
  'tiff': files('decoders/tiff.c', 'unpack.c'),
  'webp': files('decoders/webp.c'),
}
foreach name, libraries : decoder_libraries
  if libraries[0].found() and libraries[-1].found()
    modules += {name: {'sources': decoder_sources[name], 'dependencies': [libraries, libm]}}
  endif
endforeach
