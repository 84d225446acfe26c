# Some tests reach the folder's private headers.
show_private_dep = declare_dependency(include_directories: '../../../src/show')

foreach name : ['timing', 'random', 'playlist', 'curtain', 'schedule', 'sync', 'fallback', 'plan',
                'clips', 'every']
  unit_tests += {
    'name': 'show-' + name,
    'sources': files('test_@0@.c'.format(name), 'rig.c'),
    'dependencies': [show_dep, show_private_dep],
  }
endforeach
