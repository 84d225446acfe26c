libpng = dependency('libpng')

encode_dep = declare_dependency(
  link_with: static_library('encode', files('encode.c'), dependencies: [pixel_dep, libpng]),
  dependencies: pixel_dep,
)

image_sources = files(
  'art.c', 'art_land.c', 'art_poster.c', 'blur.c', 'channel.c', 'color.c', 'format.c', 'jpeg.c',
  'orient.c', 'picture.c', 'png.c', 'pnm.c', 'scaler.c', 'slide.c', 'source.c', 'weigh.c',
)
image_libraries = [libpng, dependency('libjpeg'), dependency('libexif'), dependency('lcms2')]

pangocairo = dependency('pangocairo', required: get_option('text'), include_type: 'system')
image_sources += files(pangocairo.found() ? 'text.c' : 'text_none.c')
image_libraries += pangocairo

image_dep = declare_dependency(
  link_with: static_library('image', image_sources,
    dependencies: [pixel_dep, image_libraries],
    # The per-pixel loops rely on inlining and vectorising, which -O2 mostly leaves undone.
    c_args: ['-fno-math-errno', get_option('optimization') == '2' ? '-O3' : []],
  ),
  dependencies: pixel_dep,
)
