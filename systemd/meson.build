unitdir = get_option('unitdir')

# On 32-bit ARM, the libde265 behind Debian 12's libheif is marked as needing an executable stack.
needs_executable_stack = (host_machine.cpu_family() == 'arm' and
                          dependency('libheif', version: '< 1.16', required: false).found())

configure_file(
  input: 'lumad.service.in',
  output: 'lumad.service',
  configuration: {
    'bindir': prefix / get_option('bindir'),
    'deny_write_execute': needs_executable_stack ? 'no' : 'yes',
  },
  install_dir: unitdir,
)
configure_file(
  input: 'lumad-console.service.in',
  output: 'lumad-console.service',
  configuration: {'libexecdir': libexecdir},
  install_dir: unitdir,
)
install_data('lumad-console', install_dir: libexecdir)
install_data('lumad.socket', install_dir: unitdir)
install_data('69-lumad-cec.rules', '90-lumad-backlight.rules', install_dir: 'lib/udev/rules.d')
install_data('lumad.sysusers', rename: 'lumad.conf', install_dir: 'lib/sysusers.d')
install_data('lumad.tmpfiles', rename: 'lumad.conf', install_dir: 'lib/tmpfiles.d')

if mosquitto.found()
  configure_file(
    input: 'lumad-mqtt.service.in',
    output: 'lumad-mqtt.service',
    configuration: {'bindir': prefix / get_option('bindir')},
    install_dir: unitdir,
  )
  install_data('lumad-mqtt.sysusers', rename: 'lumad-mqtt.conf', install_dir: 'lib/sysusers.d')
endif

if with_web
  configure_file(
    input: 'lumad-web.service.in',
    output: 'lumad-web.service',
    configuration: {
      'bindir': prefix / get_option('bindir'),
      'deny_write_execute': needs_executable_stack ? 'no' : 'yes',
    },
    install_dir: unitdir,
  )
  install_data('lumad-web.sysusers', rename: 'lumad-web.conf', install_dir: 'lib/sysusers.d')
  configure_file(
    input: 'lumad-web.tmpfiles.in',
    output: 'lumad-web.conf',
    configuration: {'config_folder': sysconfdir / 'lumad'},
    install_dir: 'lib/tmpfiles.d',
  )
endif
