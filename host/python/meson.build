# An interpreter cannot load a library that is sanitized or is for another machine.
python_option = get_option('python').disable_auto_if(
  not is_wheel and (get_option('b_sanitize') != 'none' or meson.is_cross_build() or meson.is_subproject()),
)
python = import('python').find_installation(modules: 'cffi', required: is_wheel ? true : python_option)

python_package = []
if python.found()
  python_glue = files('glue.c')
  python_declaring = [
    python,
    files('declare.py'),
    '@OUTPUT@',
    '@DEPFILE@',
    files('glue.h'),
    cc.cmd_array(),
    '-I' + meson.project_source_root() / 'abi/include',
    '-I' + meson.project_source_root() / 'host/lib/include',
  ]
  subdir('tenon')
endif
