sign_sources = files(
  'clock_status.c', 'config_generation.c', 'health.c', 'host.c', 'message_retry.c', 'outputs.c',
  'problems.c', 'show_events.c', 'sign.c', 'sign_set.c', 'time_zone.c', 'trial_load.c',
  'dimmer.c', 'overlays.c', 'tv_control.c',
)
sign_needs = [cec_dep, compose_dep, control_dep, store_dep]

sign_dep = declare_dependency(
  link_with: static_library('sign', sign_sources, dependencies: sign_needs),
  dependencies: sign_needs,
)
