# For check.sh. CMocka's suites need POSIX.
executable('platform', 'platform.c', dependencies: [tenon, platform])
if objcopy.found()
  executable('static_hash', '../static/hash.c', program_resources, dependencies: tenon_static, build_by_default: in_own_build)
endif
