subdir('bench')

cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

subdir('fuzz')

# Each folder adds {'name', 'sources', 'dependencies'} to `unit_tests`.
unit_tests = []
foreach folder : ['util', 'spec', 'pixel', 'mask', 'image', 'config', 'loader', 'media', 'display', 'show', 'compose',
                  'cec', 'control', 'input', 'sign', 'command', 'sound', 'edit']
  subdir('unit' / folder)
endforeach

foreach unit : unit_tests
  test(unit['name'],
    executable('test-' + unit['name'], unit['sources'],
      include_directories: 'unit',
      dependencies: [cmocka, unit['dependencies']],
    ),
    timeout: 600,
  )
endforeach
