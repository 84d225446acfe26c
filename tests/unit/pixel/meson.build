pixel_checks = files('check_kernels.c', 'check_matte.c', 'check_push.c',
                     'check_renderer.c', 'check_video.c', 'fixture.c')
pixel_checks += files('check_overlay.c', 'check_texture.c')

unit_tests += {
  'name': 'pixel',
  'sources': files('test_pixel.c') + pixel_checks,
  'dependencies': pixel_dep,
}

# tests/arm cross-compiles this by itself; the target gives the linters its compile command.
executable('pixel-harness', 'harness.c', pixel_checks,
  dependencies: pixel_dep,
  build_by_default: false,
)
