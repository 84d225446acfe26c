web_libraries = [
  dependency('libmicrohttpd', version: '>= 0.9.75', required: get_option('web')),
  dependency('gnutls', required: get_option('web')),
  dependency('libcrypt', required: get_option('web')),
  dependency('zlib', required: get_option('web')),
]
with_web = true
foreach library : web_libraries
  with_web = with_web and library.found()
endforeach
if not with_web
  subdir_done()
endif

web_sources = files(
  'address.c', 'admin.c', 'certificate.c', 'command.c', 'credentials.c', 'daemon.c', 'events.c',
  'exchange.c', 'guard.c', 'http.c', 'login.c', 'main.c', 'metrics.c', 'names.c', 'page.c',
  'peers.c', 'private_file.c', 'routes.c', 'screenshot.c', 'secret.c', 'server.c',
  'service.c', 'subscription.c', 'throttle.c', 'welcome.c',
)
web_sources += files(
  'settings/draft.c', 'settings/edits.c', 'settings/handlers.c',
  'settings/spell.c',
  'settings/undo.c',
)

subdir('files')

web_page = prefix / get_option('datadir') / 'lumad/web'
install_subdir('page',
  install_dir: web_page,
  strip_directory: true,
  exclude_files: ['.eslintrc.json', 'tsconfig.json', 'types.d.ts'],
)
# Beside the program in the build folder, so that it finds the page without being installed.
run_command('ln', '-sfn', meson.current_source_dir() / 'page',
  meson.project_build_root() / 'lumad-web-page',
  check: true,
)

programs += {
  'name': 'lumad-web',
  'sources': web_sources,
  'dependencies': [
    client_dep, edit_dep, json_dep, request_dep, resolv, web_files_dep, web_libraries,
    declare_dependency(compile_args: '-DLUMAD_WEB_PAGE="@0@"'.format(web_page)),
  ],
}
