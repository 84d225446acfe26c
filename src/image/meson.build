libpng = dependency('libpng')

encode_dep = declare_dependency(
  link_with: static_library('encode', files('encode.c'), dependencies: [pixel_dep, libpng]),
  dependencies: pixel_dep,
)

image_sources = files(
  'art.c', 'art_land.c', 'art_poster.c', 'blur.c', 'channel.c', 'color.c', 'format.c', 'jpeg.c',
  'jpeg_store.c', 'orient.c', 'picture.c', 'png.c', 'pnm.c', 'scaler.c', 'slide.c', 'source.c',
  'weigh.c',
)
image_libraries = [libpng, dependency('libjpeg'), dependency('libexif'), dependency('lcms2')]

pangocairo = dependency('pangocairo', required: get_option('text'), include_type: 'system')
image_sources += files(pangocairo.found() ? 'text.c' : 'text_none.c')
image_libraries += pangocairo

# The per-pixel loops rely on inlining and vectorising, which -O2 mostly leaves undone.
image_flags = ['-fno-math-errno', get_option('optimization') == '2' ? '-O3' : []]

pixbuf = dependency('gdk-pixbuf-2.0', required: get_option('pixbuf'), include_type: 'system')
if pixbuf.found()
  image_sources += files('container.c', 'container_heif.c', 'pixbuf.c')
  image_libraries += pixbuf
  image_flags += '-DHAVE_PIXBUF'
endif

image_kernels = []
foreach simd : ['sse2', 'neon']
  if simd in simd_flags
    image_kernels += static_library('image-' + simd, 'weigh_@0@.c'.format(simd),
      c_args: simd_flags[simd],
      dependencies: spec_dep,
    )
    image_flags += '-DWEIGH_SIMD=SIMD_' + simd.to_upper()
  endif
endforeach

image_dep = declare_dependency(
  link_with: static_library('image', image_sources,
    dependencies: [pixel_dep, image_libraries],
    c_args: image_flags,
    link_with: image_kernels,
  ),
  dependencies: pixel_dep,
)
