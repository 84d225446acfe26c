store_sources = files(
  'file_child.c', 'file_job.c', 'photo_cache.c', 'play_log.c', 'state_decode.c', 'state_encode.c', 'state_file.c',
  'state_pictures.c',
)
store_needs = [show_dep, json_dep, libsystemd]

store_dep = declare_dependency(
  link_with: static_library('store', store_sources, dependencies: store_needs),
  dependencies: store_needs,
)
