foreach name : ['backlight_find', 'cmdline', 'head', 'headless', 'modes']
  unit_tests += {'name': 'display-' + name, 'sources': files(name + '.c'), 'dependencies': display_dep}
endforeach

# The tests in QEMU compile their own copy, without sanitizers. This one is for the linters.
static_library('faults', '../../vm/faults.c', dependencies: libdrm)
