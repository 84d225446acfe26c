foreach name : ['guesses', 'layers', 'options', 'overlay', 'sections', 'syntax', 'transition']
  unit_tests += {
    'name': 'config-' + name,
    'sources': files(name + '.c', 'fixture.c'),
    'dependencies': declare_dependency(
      compile_args: '-DSHIPPED_INI="@0@"'.format(meson.project_source_root() / 'conf/lumad.ini'),
      dependencies: config_dep,
    ),
  }
endforeach

unit_tests += {
  'name': 'config-slides-ini',
  'sources': files('slides_ini.c'),
  'dependencies': declare_dependency(compile_args: glib_flags, dependencies: slides_ini_dep),
}
