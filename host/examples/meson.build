embed_example = executable('embed', 'embed.c', program_resources, c_args: strict_warnings, dependencies: tenon, build_by_default: not meson.is_subproject())
beacon = executable('beacon', 'beacon.c', program_resources, c_args: strict_warnings, dependencies: tenon, build_by_default: not meson.is_subproject())
predict_example = executable('predict', 'predict.c', program_resources, c_args: strict_warnings, dependencies: tenon, build_by_default: not meson.is_subproject())

install_data('embed.c', 'beacon.c', 'predict.c', install_dir: get_option('datadir') / 'tenon' / 'examples')
install_subdir('grapple', install_dir: get_option('datadir') / 'tenon' / 'examples')
