libpng = dependency('libpng')

encode_dep = declare_dependency(
  link_with: static_library('encode', files('encode.c'), dependencies: [pixel_dep, libpng]),
  dependencies: pixel_dep,
)

image_sources = files(
  'channel.c', 'color.c', 'format.c', 'jpeg.c', 'orient.c', 'picture.c', 'png.c', 'pnm.c',
  'scaler.c', 'slide.c', 'source.c', 'weigh.c', 'text_none.c',
)
image_libraries = [libpng, dependency('libjpeg'), dependency('libexif'), dependency('lcms2')]

image_dep = declare_dependency(
  link_with: static_library('image', image_sources, dependencies: [pixel_dep, image_libraries]),
  dependencies: pixel_dep,
)
