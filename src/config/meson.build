inih = dependency('inih')

config_dep = declare_dependency(
  link_with: static_library('config',
    files(
      'file_look.c', 'turns.c',
      'add_error.c', 'overlay.c', 'layers.c', 'settings.c',
      'builtin.c', 'button.c', 'config.c', 'daemon.c', 'display.c', 'document.c', 'input.c', 'key_types.c',
      'keys.c', 'library.c', 'look.c', 'options.c', 'playlist.c', 'report.c', 'scene.c',
      'schedule.c', 'stand_in.c', 'synonyms.c', 'syntax.c', 'transition.c', 'transition_keys.c',
      'transition_frames.c', 'transition_values.c', 'viewport.c',
    ),
    c_args: '-DCOMPANIONS="@0@"'.format('","'.join(companions)),
    dependencies: [spec_dep, inih],
  ),
  dependencies: [spec_dep, inih],
)

# Apart from the rest, since the daemon itself reads no slides.ini.
glib = dependency('glib-2.0', required: get_option('unicode'), include_type: 'system')
glib_flags = glib.found() ? ['-DHAVE_GLIB'] : []
slides_ini_dep = declare_dependency(
  link_with: static_library('slides-ini',
    files('slides_ini.c', 'slides_keys.c', 'slides_match.c', 'slides_syntax.c',
          'slides_unmatched.c'),
    c_args: glib_flags,
    dependencies: [config_dep, glib],
  ),
  dependencies: config_dep,
)
