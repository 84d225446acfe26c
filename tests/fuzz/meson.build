# Every test build compiles the targets; only one that run.py has set up can link them.
fuzz_targets = {'values': util_dep, 'config': [show_dep, mask_dep], 'request': command_dep,
                'slides_ini': edit_dep,
                'picture': image_dep, 'metadata': image_dep, 'edit': edit_dep}
if with_web
  web = '../../src/lumad-web'
  web_parsers = static_library('web-parsers', web / 'address.c', web / 'names.c', web / 'secret.c',
    dependencies: [util_dep, web_libraries],
  )
  fuzz_targets += {'web': declare_dependency(link_with: web_parsers, include_directories: web,
                                             dependencies: util_dep)}
endif

foreach name, needs : fuzz_targets
  target = static_library('fuzz-' + name, name + '.c',
    include_directories: '../../src/image',
    dependencies: needs,
  )
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    executable('fuzz-' + name, link_whole: target, dependencies: needs,
      link_args: '-fsanitize=fuzzer',
    )
  endif
endforeach
