# Writes r.txt: R's own t.test on three data sets that come with R. Run: Rscript t_test.R > r.txt
#
# sleep:       Cushny and Peebles (1905), as used by Student (1908).
# mtcars:      Motor Trend (1974), as given by Henderson and Velleman (1981).
# ToothGrowth: Crampton (1947), as given by Bliss (1952).

cat("Made by t_test.R with ", R.version.string, ", from the data sets of R's package datasets.\n", sep = "")

section <- function(name) cat("-- ", name, " --\n", sep = "")

show <- function(name, formula, data) {
  groups <- split(data[[all.vars(formula)[1]]], data[[all.vars(formula)[2]]])
  section(paste0(name, "/observations"))
  for (label in names(groups)) cat(label, groups[[label]], "\n")

  welch <- t.test(formula, data)
  section(paste0(name, "/welch"))
  print(welch)
  section(paste0(name, "/welch99"))
  print(t.test(formula, data, conf.level = 0.99))
  section(paste0(name, "/student"))
  print(t.test(formula, data, var.equal = TRUE))
  section(paste0(name, "/one-sided"))
  print(t.test(formula, data, alternative = if (welch$statistic < 0) "less" else "greater"))

  section(paste0(name, "/rounded"))
  cat(sprintf("t(%.2f) = %.2f, p = %.3f\n", welch$parameter, welch$statistic, welch$p.value))
  cat(sprintf("t(%.0f) = %.3f, p = %.4f\n", welch$parameter, welch$statistic, welch$p.value))
  cat(sprintf("t = %.1f, df = %.1f, p = %.1e\n", welch$statistic, welch$parameter, welch$p.value))
  cat(sprintf("M = %.2f, SD = %.2f against M = %.2f, SD = %.2f, 95%% CI [%.2f, %.2f], t(%.1f) = %.2f, p = %.3f\n",
              mean(groups[[1]]), sd(groups[[1]]), mean(groups[[2]]), sd(groups[[2]]),
              welch$conf.int[1], welch$conf.int[2], welch$parameter, welch$statistic, welch$p.value))
}

show("sleep", extra ~ group, sleep)
show("mtcars", mpg ~ am, mtcars)
show("ToothGrowth", len ~ supp, ToothGrowth)
