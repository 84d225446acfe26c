scan_dep = declare_dependency(
  link_with: static_library('scan',
    files('facts.c', 'file_version.c', 'glob.c', 'ignore.c', 'inotify.c', 'live_photo.c',
          'natural.c', 'query.c', 'result.c', 'rules.c', 'scan.c', 'taken.c', 'walk.c',
          'folder_ini.c', 'hash_map.c', 'section_paths.c', 'settings.c'),
    dependencies: slides_ini_dep,
  ),
  dependencies: slides_ini_dep,
)
