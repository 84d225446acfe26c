# Only a kernel's own file gets its instruction set's flags: the rest must run on any CPU.
simd_flags = {}
if host_machine.cpu_family() in ['x86', 'x86_64']
  simd_flags = {'sse2': ['-msse2'], 'avx2': ['-mavx2']}
elif host_machine.cpu_family() == 'aarch64'
  simd_flags = {'neon': ['-mtune=cortex-a53']}
elif cc.get_define('__ARM_PCS_VFP') != ''
  simd_flags = {'neon': ['-march=armv7-a', '-mfpu=neon', '-mtune=cortex-a53']}
endif

simd_kernels = []
foreach simd, flags : simd_flags
  simd_kernels += static_library('pixel-' + simd,
    'kernel_@0@.c'.format(simd), 'kernel_video_@0@.c'.format(simd),
    'kernel_texture_@0@.c'.format(simd),
    'kernel_matte_@0@.c'.format(simd),
    'kernel_over_@0@.c'.format(simd),
    c_args: flags,
    dependencies: spec_dep,
  )
endforeach

pixel_dep = declare_dependency(
  link_with: static_library('pixel',
    files('blend.c', 'blender.c', 'colorspace.c', 'damage.c', 'frame.c', 'kernel.c', 'kernel_c.c',
          'kernel_video_c.c', 'overlay.c', 'paint.c', 'paint_covered.c', 'pool.c', 'push.c',
          'recipe.c', 'renderer.c',
          'rotate.c', 'tile.c', 'video.c', 'video_layer.c', 'video_picture.c'),
    files('kernel_texture_c.c', 'texture.c', 'texture_sampler.c'),
    files('kernel_matte_c.c', 'kernel_over_c.c', 'ink_map.c', 'matte.c'),
    link_with: simd_kernels,
    dependencies: [spec_dep, threads],
  ),
  dependencies: [spec_dep, threads],
)
