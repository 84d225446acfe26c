web_files_dep = declare_dependency(
  sources: files(
    'asset_check.c', 'bin.c', 'delete.c', 'disk_space.c', 'edit.c', 'file_names.c', 'folder.c',
    'ini_borrowed.c', 'ini_chain.c', 'ini_file.c', 'ini_keys.c', 'ini_order.c', 'ini_sections.c',
    'list.c', 'lumafx.c', 'move.c', 'picture_cache.c', 'play_order.c', 'previews.c', 'request.c',
    'show.c', 'sign.c', 'thumbnails.c', 'upload.c',
  ),
  compile_args: '-DLUMAFX_HAS_WEBP=@0@'.format(with_webp.to_int()),
  dependencies: [edit_dep, sandbox_dep, scan_dep, slides_ini_dep],
)
