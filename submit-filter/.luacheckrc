std = "min"
max_line_length = 100
read_globals = { "slurm" }
files["**/job_submit.lua"] = { globals = { "slurm_job_submit", "slurm_job_modify" } }
files["**/filter_test.lua"] = {
    globals = { "slurm" },
    read_globals = { "slurm_job_submit", "slurm_job_modify" },
}
