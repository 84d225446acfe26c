unit_tests += {'name': 'curve', 'sources': files('curve.c'), 'dependencies': [spec_dep, libm]}
