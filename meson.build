project('lumad', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
prefix = get_option('prefix')
libexecdir = prefix / get_option('libexecdir') / 'lumad'
sysconfdir = prefix / get_option('sysconfdir')
default_config = sysconfdir / 'lumad/lumad.ini'
mqtt_config = sysconfdir / 'lumad/mqtt.ini'
# The program lumad-NAME reads the section [NAME] from NAME.ini. lumad only warns of such a section.
companions = ['mqtt']
docdir = prefix / get_option('datadir') / 'doc/lumad'

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DLUMAD_VERSION="@0@"'.format(meson.project_version()),
  '-DLUMAD_LIBEXECDIR="@0@"'.format(libexecdir),
  '-DLUMAD_CONFIG="@0@"'.format(default_config),
  '-DLUMAD_CONFIG_FOLDER="@0@"'.format(sysconfdir / 'lumad'),
  '-DLUMAD_MQTT_CONFIG="@0@"'.format(mqtt_config),
  '-Wshadow', '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wvla',
  language: 'c',
)

inc = include_directories('include')
libm = cc.find_library('m')
threads = dependency('threads')
libsystemd = dependency('libsystemd')
jansson = dependency('jansson')
# For base64: b64_ntop() and b64_pton(). AddressSanitizer defines those too, as wrappers, so the
# linker would drop the library that the wrappers call.
resolv = declare_dependency(link_args: '-Wl,--push-state,--no-as-needed,-lresolv,--pop-state')

# The folders of src/ and include/. Each may include only the headers of those before it.
folders = [
  'util',
  'spec',
  'pixel',
  'mask',
  'image',
  'config',
  'edit',
  'display',
  'cec',
  'input',
  'sandbox',
  'scan',
  'sound',
  'media',
  'loader',
  'source',
  'show',
  'compose',
  'store',
  'control',
  'client',
  'sign',
  'command',
  'diagnose',
  'lumad',
  'lumactl',
  'lumafx',
  'lumad-mqtt',
  'lumad-web',
]

# Every program waits for this check. Its output is an empty header, which nothing includes.
folder_check = custom_target('folder-check',
  command: [find_program('tests/check-folders.sh'), meson.project_source_root(), '@OUTPUT@', folders],
  output: 'folder-check.h',
  build_always_stale: true,
)

# Each folder declares NAME_dep, or adds to `programs` or to the loader's `modules`. They are linked
# here so that they lie side by side in the build folder, and find each other without being installed.
programs = []
modules = {}
foreach folder : folders
  subdir('src' / folder)
endforeach

built_modules = []
foreach name, module : modules
  built_modules += shared_module('lumad-' + name, module['sources'],
    name_prefix: '',
    include_directories: inc,
    dependencies: module['dependencies'],
    c_args: image_flags,
    link_args: '-Wl,-z,now', # so that a function which is not exported fails at once
    install: true,
    install_dir: libexecdir,
  )
endforeach

children = []
foreach program : programs
  built = executable(program['name'], program['sources'], folder_check,
    dependencies: program['dependencies'],
    link_depends: program['name'] == 'lumad-loader' ? built_modules : [],
    install: true,
    install_dir: program.get('install_dir', get_option('bindir')),
  )
  if program.get('install_dir', '') == libexecdir
    children += built
  endif
endforeach
# The programs that lumad and lumafx start, of which some are optional.
alias_target('children', children)

subdir('conf')
subdir('docs')
subdir('systemd')
subdir('tests')
