foreach name : ['files', 'ini']
  unit_tests += {'name': 'edit-' + name, 'sources': files(name + '.c'), 'dependencies': edit_dep}
endforeach
