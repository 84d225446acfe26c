edit_dep = declare_dependency(
  link_with: static_library('edit',
    files('atomic_file.c', 'ini_edit.c', 'ini_lines.c', 'slide_path.c'),
    dependencies: slides_ini_dep,
  ),
  dependencies: slides_ini_dep,
)
