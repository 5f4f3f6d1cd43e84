-- For Flux's job shell: link this file from its lua.d. The prolog raises a refusal of hwperf as an
-- exception, which only an attached user sees. This repeats it in an output that goes to a file.

-- The namespace spells the job's id exactly; a number of Lua 5.1 would round it.
local id = (os.getenv("FLUX_KVS_NAMESPACE") or ""):match("^job%-(%d+)$")
local output = shell.options.output
local to_file = type(output) == "table" and type(output.stdout) == "table" and output.stdout.path
local notice = id and to_file and io.open("/run/jbind-hwperf/flux-" .. id .. ".refused")

if notice then
    local reason = notice:read("*l") or "hwperf was refused; the reason is in syslog"
    notice:close()
    -- From the first task, since what the shell logs this early does not reach the file.
    local function say()
        if task.info.localid == 0 then
            io.stderr:write("jbind: " .. reason .. "\n")
        end
    end
    plugin.register({ name = "jbind-hwperf", handlers = { { topic = "task.exec", fn = say } } })
end
