-- A complete job_submit.lua, for a site that has none: link to it from slurm.conf's directory.
-- The build puts jbind_hwperf.lua in place of the dofile, so that it works from any path.
local hwperf = dofile("jbind_hwperf.lua")

function slurm_job_submit(job_desc, part_list, _)
    return hwperf.submit(job_desc, part_list)
end

function slurm_job_modify(job_desc, job_rec, part_list, _)
    return hwperf.modify(job_desc, job_rec, part_list)
end

return slurm.SUCCESS
