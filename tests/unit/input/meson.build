unit_tests += {'name': 'input-gesture', 'sources': files('gesture.c'), 'dependencies': input_dep}
unit_tests += {
  'name': 'input-section',
  'sources': files('section.c', '../config/fixture.c'),
  'dependencies': input_dep,
}
