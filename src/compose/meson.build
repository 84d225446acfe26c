# Apart from the screens, so that lumafx links neither the player nor the display.
composition_dep = declare_dependency(
  link_with: static_library('composition', files('composition.c'), dependencies: source_dep),
  dependencies: source_dep,
)

# Whoever links this provides display.h's output functions: display_dep, or a test's own.
compose_dep = declare_dependency(
  link_with: static_library('compose',
    files('clips.c', 'drop_watch.c', 'highlight.c', 'load_timing.c', 'mask_faults.c',
          'mattes.c', 'overlay_view.c', 'overlays.c', 'pace.c', 'repaint.c', 'screen.c',
          'screen_group.c', 'step_assets.c', 'step_masks.c'),
    dependencies: [composition_dep, show_dep],
  ),
  dependencies: [composition_dep, show_dep],
)
