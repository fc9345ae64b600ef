# The tool table. The names in one key are the same tool to a rule or a grant. Each field lists the
# input fields that may hold that subject; `src/call/row.rs` describes them. Codex joins a tool's
# namespace and name with nothing between.

bash shell_exec Bash exec_command execute_bash run_shell_command shell shell_command local_shell:
  command: command cmd action.command
  lines: commands action.commands
  any_subject: true
  directory: workdir cwd dir_path directory working_directory action.working_directory
  environment: env action.env
  remarks: &remarks description justification explanation summary thought
PowerShell: {command: command, dialect: powershell, remarks: *remarks}
shell_monitor Monitor: {command: command, url: ws.url, any_subject: true, directory: workdir cwd, remarks: *remarks}

read_file file_read Read read:
  default: allow
  read: &path path file_path filePath
read_many_files: {default: allow, read: "files[].path paths[] include[]", file_rules: true}
view_image: {default: allow, read: path}
LSP lsp: {default: allow, read: *path, optional: true}
list_dir LS list ls list_directory: {default: allow, list: path file_path filePath dir_path}

write_file file_write Write write: {write: *path}
edit_file file_edit_search_replace Edit edit replace: {edit: *path}
multi_edit MultiEdit multiedit: {edit: *path}
NotebookEdit: {edit: notebook_path}
apply_patch patch:
  patch: patch input command patchText
  edit: path operation.path
  rename: move_to moveTo operation.move_to operation.moveTo
  any_subject: true
move_file: {move: from, write: to}
delete_file: {write: *path}
str_replace_editor str_replace_based_edit_tool:
  by: command
  cases: {view: read_file, create: write_file, str_replace: edit_file, insert: edit_file, undo_edit: edit_file}

glob Glob: {default: allow, glob: pattern, include: include glob, search: path dir_path}
grep Grep grep_search search_file_content:
  {default: allow, pattern: pattern, include: include glob include_pattern, search: path dir_path, output: output_mode}

web_fetch WebFetch webfetch: {url: url, urls_in: prompt}
web_search WebSearch websearch google_web_search: {text: query, optional: true}

task subagent Task Agent spawn_agent collaborationspawn_agent multi_agent_v1spawn_agent invoke_agent:
  default: allow
  text: description
  optional: true
  model: model model_override
  agent: subagent_type agent_type agent_name
  default_agent: general-purpose
skill Skill activate_skill: {default: allow, text: name skill, optional: true}

codesearch: {text: query, optional: true}

read_mcp_resource ReadMcpResourceTool: {url: uri}
ReadMcpResourceDirTool: {url: uri}

# Tools that send files out.
Artifact: {read: "file_path file_paths[]", write: out_dir, optional: true, file_rules: true}
SendUserFile: {read: "files[]", file_rules: true}

# Tools that run code, schedule, publish, install, or change a repository. A row that reads no field
# and sets no default asks, and its calls are guessed at like those of a tool with no row.
exec: {}
Workflow: {}
CronCreate: {}
CronDelete: {}
ScheduleWakeup: {}
RemoteTrigger: {}
PushNotification: {}
SendMessage: {}
Projects: {}
EnterWorktree: {}
ExitWorktree: {}
multi_env_copy_file: {}
request_permissions permissionsrequest_permissions: {}
request_plugin_install: {}

# Harmless in the agent that has them, but a platform may well give these names to tools of its own.
wait: {}
ListAgents: {}
complete_task: {}
get_internal_docs: {}
tracker_create_task: {}
tracker_update_task: {}
tracker_get_task: {}
tracker_list_tasks: {}
tracker_add_dependency: {}
tracker_visualize: {}

# The reference MCP filesystem server. Any server may take its name, so these set no default.
mcp__filesystem__read_file: &mcp-read {read: path, file_rules: true}
mcp__filesystem__read_text_file: *mcp-read
mcp__filesystem__read_media_file: *mcp-read
mcp__filesystem__read_multiple_files: {read: "paths[]", file_rules: true}
mcp__filesystem__write_file: &mcp-write {write: path, file_rules: true}
mcp__filesystem__create_directory: *mcp-write
mcp__filesystem__edit_file: {edit: path, file_rules: true}
mcp__filesystem__move_file: {move: source, write: destination, file_rules: true}
mcp__filesystem__list_directory: &mcp-list {list: path}
mcp__filesystem__list_directory_with_sizes: *mcp-list
mcp__filesystem__directory_tree: *mcp-list
mcp__filesystem__search_files: *mcp-list
mcp__filesystem__get_file_info: *mcp-list

git_status: &harmless {default: allow}
git_diff: &history {default: allow, list: path, optional: true}
git_log: *history
git_blame: *history
git_show: {default: allow, text: ref, optional: true}

# Tools that touch only the agent's own state.
todo_write TodoWrite todowrite write_todos: *harmless
todo_read TodoRead todoread: *harmless
ask AskUserQuestion ask_user request_user_input message_userrequest_user_input request_user_input_async question: *harmless
send_message_to_user_async send_user_message_async: *harmless
StructuredOutput: *harmless
ReportFindings: *harmless
remember: *harmless
recall: *harmless
forget: *harmless
memorieslist: *harmless
memoriesread: *harmless
memoriessearch: *harmless
memoriesadd_ad_hoc_note: *harmless
new_context: *harmless
think: *harmless
sequentialthinking: *harmless
finish: *harmless
task_done: *harmless
update_plan: *harmless
create_goal goalscreate_goal: *harmless
get_goal goalsget_goal: *harmless
update_goal goalsupdate_goal: *harmless
update_topic: *harmless
EnterPlanMode enter_plan_mode plan_enter: *harmless
ExitPlanMode exit_plan_mode plan_exit: *harmless
ToolSearch tool_search: *harmless
list_mcp_resources ListMcpResourcesTool: *harmless
list_mcp_resource_templates: *harmless
list_available_plugins_to_install: *harmless
list_agent_models: *harmless
CronList: *harmless
TaskCreate: *harmless
TaskGet: *harmless
TaskUpdate: *harmless
TaskStop KillShell KillBash: *harmless
collaborationsend_message: *harmless
collaborationfollowup_task: *harmless
collaborationinterrupt_agent: *harmless
multi_agent_v1send_input: *harmless
multi_agent_v1resume_agent: *harmless
multi_agent_v1close_agent: *harmless
# Stand-ins, which do nothing.
DeferredToolPlaceholder: *harmless
invalid: *harmless

# Tools that wait on something, and so may be called again and again.
BashOutput: &poll {default: allow, poll: true}
TaskOutput: *poll
TaskList: *poll
read_thread_terminal: *poll
list_background_processes: *poll
read_background_output: *poll
collaborationwait_agent multi_agent_v1wait_agent: *poll
collaborationlist_agents: *poll
clocksleep: *poll
clockcurr_time: *poll
get_context_remaining: *poll
wait_for_environment: *poll
WaitForMcpServers: *poll
ReadNotifications: *poll
write_stdin: {poll: true, keys: chars}
