webp = [dependency('libwebp', required: get_option('webp')),
        dependency('libwebpmux', required: get_option('webp'))]
with_webp = webp[0].found() and webp[1].found()

programs += {
  'name': 'lumafx',
  'sources': files(
    'export.c', 'gallery.c', 'main.c', 'movie.c', 'output.c', 'preview.c', 'recording.c',
    'render.c', 'still.c', with_webp ? 'webp.c' : 'webp_none.c',
  ),
  'dependencies': [composition_dep, config_dep, encode_dep, libsystemd, webp],
}
