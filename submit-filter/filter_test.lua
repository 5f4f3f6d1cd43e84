-- Runs the built job_submit.lua, named by the first argument, as slurmctld would.
local said
slurm = {
    SUCCESS = 0,
    log_user = function(format, ...) said = said .. format:format(...) end,
    log_error = function() end,
}
assert(dofile(arg[1]) == slurm.SUCCESS)

local ACCEPTED, REJECTED, UNSET = 0, 2029, 65534
local PARTITIONS = {
    shared = { max_share = 1, flag_default = 1 },
    optional = { max_share = 4, flag_default = 0 },
    whole = { max_share = 0, flag_default = 0 },
    force = { max_share = 0x8002, flag_default = 0 },
    force1 = { max_share = 0x8001, flag_default = 0 },
    ["100%s"] = { max_share = 0x8004, flag_default = 0 },
}
local cases = 0

local function expect(status, words, found)
    cases = cases + 1
    if found ~= status or not said:find(words, 1, true) or (words == "") ~= (said == "") then
        error(("expected %s '%s', got %s '%s'"):format(status, words, tostring(found), said), 3)
    end
end

local function submit(job, status, words, partitions)
    said, job.shared = "", job.shared or UNSET
    expect(status, words or "", slurm_job_submit(job, partitions or PARTITIONS, 1000))
end

local function modify(old, change, status, words, partitions)
    said, change.shared, old.partition = "", change.shared or UNSET, old.partition or "shared"
    expect(status, words or "", slurm_job_modify(change, old, partitions or PARTITIONS, 1000))
end

for _, features in ipairs({
    "hwperf", "fast&hwperf", "hwperf,fast", "a|hwperf", "hwperf*2", "[a*1&hwperf*2]",
    "(a|b)&hwperf", "[(a&hwperf)*1&b*1]", "a&(b|hwperf)", "hwperf*1x",
}) do
    submit({ features = features }, REJECTED, "add --exclusive")
    submit({ features = features, shared = 0 }, ACCEPTED)
end
for _, features in ipairs({ "", "nohwperf", "hwperf2", "hwperf-old", "hwperf.x&a", "a*2hwperf" }) do
    submit({ features = features }, ACCEPTED)
end
submit({}, ACCEPTED)
for shared = 1, 4 do
    submit({ features = "hwperf", shared = shared }, REJECTED, "plain --exclusive")
end

submit({ features = "hwperf", partition = "whole" }, ACCEPTED)
submit({ features = "hwperf" }, ACCEPTED, "", { whole = { max_share = 0, flag_default = 1 } })
submit({ features = "hwperf", partition = "whole,shared" }, REJECTED, "add --exclusive")
submit({ features = "hwperf", partition = "unknown" }, REJECTED, "add --exclusive")
submit({ features = "hwperf", shared = 0, partition = "optional,force1" }, ACCEPTED)
submit({ features = "hwperf", shared = 0, partition = "shared,force" }, REJECTED, "force always")
submit({ features = "hwperf", shared = 0, partition = "100%s" }, REJECTED, "100%s always")
submit({ prefer = "hwperf" }, ACCEPTED, "opens no counters")
submit({ prefer = "hwperf", shared = 0 }, ACCEPTED)

modify({}, { features = "hwperf" }, REJECTED, "submit it again")
modify({ features = "fast" }, { features = "fast&hwperf" }, REJECTED, "submit it again")
modify({}, { features = "hwperf", shared = 0 }, ACCEPTED)
modify({}, { features = "hwperf", partition = "whole" }, ACCEPTED)
modify({ partition = "whole" }, { features = "hwperf" }, ACCEPTED)
modify({}, { features = "nohwperf", partition = "force" }, ACCEPTED)
modify({ features = "hwperf" }, { features = "fast&hwperf" }, ACCEPTED)
modify({ features = "hwperf" }, { features = "", partition = "force" }, ACCEPTED)
modify({ features = "hwperf" }, { partition = "optional" }, ACCEPTED)
modify({ features = "hwperf" }, { partition = "force" }, REJECTED, "force always")
modify({ features = "hwperf" }, { shared = 1 }, REJECTED, "submit it again")
modify({ features = "hwperf", partition = "whole" }, { partition = "shared" }, REJECTED, "again")
modify({ features = "hwperf", partition = "force" }, {}, ACCEPTED)

-- The filter's own errors stop hwperf jobs, and no others.
local broken = setmetatable({}, { __index = function() error("broken") end })
submit({ features = "hwperf", shared = 0, partition = "a" }, REJECTED, "administrator", broken)
submit({ features = "nohwperf", prefer = "hwperf", partition = "a" }, ACCEPTED, "", broken)
modify({ features = "hwperf" }, { partition = "a" }, REJECTED, "administrator", broken)
modify({}, { partition = "a" }, ACCEPTED, "", broken)
said = ""
expect(ACCEPTED, "", slurm_job_submit(broken, PARTITIONS, 1000))

-- Any expression built from names is rejected exactly when one of them is hwperf.
math.randomseed(1)
local NAMES = { "hwperf", "nohwperf", "hwperfs", "a", "b_1" }
local FORMS, OPERATORS = { "%s", "%s*2", "(%s|c)", "[c*1&%s*1]" }, { "&", "|", "," }
for _ = 1, 500 do
    local features, asks = "c", false
    for _ = 1, math.random(4) do
        local name = NAMES[math.random(#NAMES)]
        features = features .. OPERATORS[math.random(3)] .. FORMS[math.random(4)]:format(name)
        asks = asks or name == "hwperf"
    end
    submit({ features = features }, asks and REJECTED or ACCEPTED, asks and "--exclusive" or "")
end

print(("%s: %d cases passed"):format(_VERSION, cases))
