impostor = executable('loader-impostor', 'impostor.c',
  dependencies: [confine_dep, pixel_dep, scan_dep],
)

loader_test_paths = declare_dependency(
  compile_args: [
    '-DREAL_LOADER="@0@"'.format(meson.project_build_root() / 'lumad-loader'),
    '-DIMPOSTOR="@0@"'.format(impostor.full_path()),
    '-DWITH_PDF=@0@'.format(('pdf' in modules).to_int()),
    '-DWITH_LIBRARIES=@0@'.format((pangocairo.found() and 'svg' in modules).to_int()),
  ],
  dependencies: loader_dep,
)
loader_fixture = declare_dependency(
  link_with: static_library('loader-fixture', 'fixture.c', 'listings.c',
    include_directories: '..',
    dependencies: [cmocka, loader_test_paths],
  ),
  dependencies: loader_test_paths,
)

foreach name, extra : {
  'assets': [dependency('libpng'), resolv],
  'budget': [],
  'children': [],
  'confine': [confine_dep],
  'facts': [],
  'live': [],
  'mounts': [],
  'scan': [],
}
  unit_tests += {
    'name': 'loader-' + name,
    'sources': files('test_@0@.c'.format(name)),
    'dependencies': [loader_fixture, extra],
  }
endforeach

unit_tests += {'name': 'loader-settings', 'sources': files('test_settings.c'), 'dependencies': scan_dep}
