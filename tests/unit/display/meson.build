unit_tests += {'name': 'display-headless', 'sources': files('headless.c'), 'dependencies': display_dep}
