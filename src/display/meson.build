display_sources = files(
  'console.c', 'devices.c', 'display.c', 'head.c', 'headless.c', 'worker.c',
  'backlight.c', 'backlight_find.c',
  'drm/backend.c', 'drm/card.c', 'drm/cmdline.c', 'drm/commit.c', 'drm/connectors.c',
  'drm/inspect.c', 'drm/modes.c', 'drm/pipe.c',
  'fbdev/backend.c', 'fbdev/panel.c',
)
libdrm = dependency('libdrm', version: '>= 2.4.114', include_type: 'system')
display_dependencies = [pixel_dep, libsystemd, libdrm, dependency('libudev')]
display_dep = declare_dependency(
  link_with: static_library('display', display_sources, dependencies: display_dependencies),
  dependencies: display_dependencies,
)
