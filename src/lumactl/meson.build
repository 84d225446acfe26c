programs += {
  'name': 'lumactl',
  'sources': files('main.c', 'print.c', 'send.c'),
  'dependencies': [control_dep, cc.find_library('resolv')],
}
