source_dep = declare_dependency(
  link_with: static_library('source',
    files('clip.c', 'color.c', 'mask.c', 'open.c', 'overlay.c',
          'pan_zoom.c', 'source.c', 'still.c'),
    dependencies: [loader_dep, media_dep],
  ),
  dependencies: [loader_dep, media_dep],
)
