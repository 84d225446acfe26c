diagnose_sources = files(
  'check.c', 'check_buttons.c', 'check_files.c', 'check_overlays.c',
  'check_slides.c', 'forecast.c', 'near_name.c', 'self_test.c', 'self_test_page.c',
)

diagnose_dep = declare_dependency(
  link_with: static_library('diagnose', diagnose_sources, dependencies: [command_dep, media_dep]),
  dependencies: [command_dep, media_dep],
)
