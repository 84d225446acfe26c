install_subdir('.', install_dir: docdir, strip_directory: true,
  exclude_files: 'meson.build',
  exclude_directories: 'man',
)

scdoc = find_program('scdoc', required: get_option('man'), native: true)
if not scdoc.found()
  subdir_done()
endif

pages = ['lumad.8', 'lumactl.1', 'lumafx.1', 'lumad.ini.5', 'lumad-protocol.7']
if mosquitto.found()
  pages += 'lumad-mqtt.8'
endif
if with_web
  pages += 'lumad-web.8'
endif

foreach page : pages
  custom_target(page,
    input: configure_file(
      input: 'man' / page + '.scd',
      output: page + '.scd',
      configuration: {'config': default_config, 'mqtt_config': mqtt_config, 'docdir': docdir},
    ),
    output: page,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[-1],
  )
endforeach
