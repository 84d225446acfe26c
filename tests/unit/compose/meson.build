compose_private = declare_dependency(
  include_directories: '../../../src/compose',
  dependencies: compose_dep,
)
foreach name : ['drop_watch', 'pace', 'repaint']
  unit_tests += {
    'name': 'compose-' + name,
    'sources': files('test_@0@.c'.format(name)),
    'dependencies': compose_private,
  }
endforeach

unit_tests += {
  'name': 'compose-screen',
  'sources': files('counter.c', 'rig.c', 'test_screen.c'),
  'dependencies': declare_dependency(
    link_args: '-Wl,--wrap=clock_now,--wrap=source_open,--wrap=malloc,--wrap=calloc',
    dependencies: [compose_dep, loader_fixture, dependency('libpng'), resolv],
  ),
}

if pangocairo.found()
  unit_tests += {
    'name': 'compose-overlays',
    'sources': files('counter.c', 'rig.c', 'test_overlays.c'),
    'dependencies': declare_dependency(
      link_args: ['-Wl,--wrap=clock_now,--wrap=source_open,--wrap=malloc,--wrap=calloc',
                  '-Wl,--wrap=renderer_draw'],
      dependencies: [compose_private, loader_fixture],
    ),
  }
endif
