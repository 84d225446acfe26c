# The syntax of commands, which clients use too. It has no `show` behind it.
request_needs = [config_dep, reply_dep]
request_dep = declare_dependency(
  link_with: static_library('request', files('request.c', 'table.c'), dependencies: request_needs),
  dependencies: request_needs,
)

command_sources = files(
  'alert.c', 'binding.c', 'call.c', 'cue_timing.c', 'deferred.c', 'dispatcher.c', 'handlers.c',
  'operands.c', 'press_action.c', 'presses.c', 'restrict.c', 'run_change.c', 'run_control.c', 'run_status.c',
  'run_streamed.c', 'state_collect.c', 'state_restore.c', 'streamed_reply.c', 'verify.c',
  'run_notice.c', 'run_settings.c', 'touch.c', 'overlay.c', 'wall_time.c',
)
command_needs = [input_dep, request_dep, sign_dep]

command_dep = declare_dependency(
  link_with: static_library('command', command_sources, dependencies: command_needs),
  dependencies: command_needs,
)
