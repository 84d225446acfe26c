install_once = find_program('install-once.sh')
meson.add_install_script(install_once, files('lumad.ini'), default_config)
meson.add_install_script(install_once, files('lumad.logrotate'), sysconfdir / 'logrotate.d/lumad')
if mosquitto.found()
  meson.add_install_script(install_once, files('mqtt.ini'), mqtt_config)
endif

install_data('lumad.ini', install_dir: docdir / 'examples')
install_subdir('examples', install_dir: docdir, exclude_directories: '__pycache__')

# bash-completion loads a file by the name of the command.
completiondir = get_option('datadir') / 'bash-completion/completions'
install_data('completion.bash', rename: 'lumad', install_dir: completiondir)
foreach name : ['lumactl', 'lumafx']
  install_symlink(name, pointing_to: 'lumad', install_dir: completiondir)
endforeach
