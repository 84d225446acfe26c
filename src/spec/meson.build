spec_dep = declare_dependency(
  link_with: static_library('spec',
    files('curve.c', 'file_ending.c', 'key_frames.c', 'overlay.c', 'page.c', 'pan_zoom.c',
          'picture_view.c', 'placement.c', 'pose.c', 'reserved.c'),
    dependencies: util_dep,
  ),
  dependencies: util_dep,
)
