-- jbind's check of hwperf requests, for Slurm's job_submit/lua (Lua 5.1 to 5.4). It turns away
-- what the prolog would refuse, and says what to type. It changes no job and raises no error.
--
--   local hwperf = dofile("PREFIX/share/jbind/slurm/jbind_hwperf.lua")
--   return hwperf.submit(job_desc, part_list)           -- last in slurm_job_submit
--   return hwperf.modify(job_desc, job_rec, part_list)  -- last in slurm_job_modify

local hwperf = {}

local INVALID_FEATURE = 2029 -- Slurm 22.05 does not give Lua its name.
local EXCLUSIVE, UNSET = 0, 65534 -- job_desc.shared
local FORCE = 0x8000 -- in a partition's max_share

local function names_hwperf(expression)
    for term in string.gmatch(expression or "", "[^&|,%[%]()]+") do
        if term:match("^[^*]*") == "hwperf" then
            return true
        end
    end
    return false
end

local function given(text)
    return text ~= nil and text ~= ""
end

-- Each partition that the job may run in, as {name, max_share}. Slurm rejects unknown ones itself.
local function partitions(names, part_list)
    local found = {}
    if given(names) then
        for name in names:gmatch("[^,]+") do
            local known = part_list[name]
            found[#found + 1] = { name = name, max_share = known and known.max_share or 1 }
        end
    else
        for name, partition in pairs(part_list) do
            if partition.flag_default == 1 then
                found[1] = { name = name, max_share = partition.max_share }
            end
        end
    end
    return found
end

local function all_exclusive(list)
    for _, partition in ipairs(list) do
        if partition.max_share ~= 0 then
            return false
        end
    end
    return #list > 0
end

-- OverSubscribe=FORCE overrides --exclusive, except for FORCE:1.
local function forced_sharing(list)
    for _, partition in ipairs(list) do
        if partition.max_share > FORCE + 1 then
            return "partition " .. partition.name .. " always shares its nodes; "
                .. "choose another with --partition"
        end
    end
end

local function submit_obstacle(job_desc, part_list)
    local list = partitions(job_desc.partition, part_list)
    local forced = forced_sharing(list)
    if forced or job_desc.shared == EXCLUSIVE or all_exclusive(list) then
        return forced
    elseif job_desc.shared == UNSET then
        return "add --exclusive"
    end
    return "use a plain --exclusive, without a value and without --oversubscribe"
end

local function check_submit(job_desc, part_list)
    if names_hwperf(job_desc.features) then
        return submit_obstacle(job_desc, part_list)
    end
    -- A preference is no demand: the job runs, with or without counters.
    local obstacle = names_hwperf(job_desc.prefer) and submit_obstacle(job_desc, part_list)
    if obstacle then
        slurm.log_user("jbind: --prefer=hwperf opens no counters on shared nodes; %s", obstacle)
    end
end

-- job_rec does not say whether the job is exclusive. One that was let in with hwperf is, unless
-- its partition made it so.
local function check_modify(job_desc, job_rec, part_list)
    local changed = job_desc.features or given(job_desc.partition) or job_desc.shared ~= UNSET
    if not changed or not names_hwperf(job_desc.features or job_rec.features) then
        return nil
    end
    local old = partitions(job_rec.partition, part_list)
    local new = given(job_desc.partition) and partitions(job_desc.partition, part_list) or old
    local was_exclusive = names_hwperf(job_rec.features) and not all_exclusive(old)
    local exclusive = job_desc.shared == EXCLUSIVE or (job_desc.shared == UNSET and was_exclusive)
    local forced = forced_sharing(new)
    if forced or exclusive or all_exclusive(new) then
        return forced
    end
    return "cancel the job, and submit it again with --exclusive --constraint=hwperf"
end

-- Slurm before 26.05 accepts a job whose filter fails, and 26.05 rejects it. After an error here,
-- a job is rejected if and only if it asks for hwperf.
local function verdict(features, check, ...)
    local checked, obstacle = pcall(check, ...)
    local message = "hwperf needs whole nodes: " .. tostring(obstacle)
    if not checked then
        pcall(slurm.log_error, "%s", "jbind: submit filter: " .. tostring(obstacle))
        local read, asked = pcall(function() return names_hwperf(features()) end)
        obstacle = read and asked
        message = "the hwperf check failed; tell the administrator"
    end
    if not obstacle then
        return slurm.SUCCESS
    end
    pcall(slurm.log_user, "%s", "jbind: " .. message)
    return slurm.ESLURM_INVALID_FEATURE or INVALID_FEATURE
end

function hwperf.submit(job_desc, part_list)
    return verdict(function() return job_desc.features end, check_submit, job_desc, part_list)
end

function hwperf.modify(job_desc, job_rec, part_list)
    local function features()
        return job_desc.features or job_rec.features
    end
    return verdict(features, check_modify, job_desc, job_rec, part_list)
end

return hwperf
