-- Loads jbind into Flux's job shell. Link or source this file from the shell's lua.d.

local conf = { default_off = false }

local function load_from(rc_file)
    local directory = rc_file:match("^(.*/)") or "./"
    local file = directory .. "../../../lib/jbind/jbind_flux.so"
    return pcall(plugin.load, { file = file, conf = conf })
end

local function target_of(link)
    local readlink = io.popen("readlink -f -- '" .. link:gsub("'", "'\\''") .. "'")
    local target = readlink:read("*l")
    readlink:close()
    return target or link
end

local this_file = debug.getinfo(1, "S").source:sub(2)

-- A broken installation must not stop jobs.
if not load_from(this_file) and not load_from(target_of(this_file)) then
    shell.log("jbind: warning: keeping Flux's binding: " .. this_file .. " cannot load the plugin; "
        .. "it must be PREFIX/share/jbind/flux/jbind.lua or a link to that")
end
