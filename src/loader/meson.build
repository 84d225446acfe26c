loader_needs = [mask_dep, media_dep, pixel_dep, sandbox_dep, scan_dep]

loader_dep = declare_dependency(
  link_with: static_library('loader',
    files('asset.c', 'block.c', 'budget.c', 'followed_file.c', 'ini_trust.c', 'inspector.c',
          'job.c', 'loader.c', 'overlay.c', 'probe.c', 'process.c', 'screenshot.c', 'snapshot.c',
          'watch.c'),
    dependencies: loader_needs,
  ),
  dependencies: loader_needs,
)

programs += {
  'name': 'lumad-loader',
  'sources': files('child/file.c', 'child/inspect.c', 'child/main.c', 'child/mask.c',
                   'child/probe.c', 'child/scan.c', 'child/screenshot.c', 'child/slide.c',
                   'child/pair.c', 'child/task.c', 'child/overlay.c', 'child/text.c'),
  'dependencies': [confine_dep, scan_dep, image_dep, encode_dep, mask_dep, resolv],
  'install_dir': libexecdir,
}
