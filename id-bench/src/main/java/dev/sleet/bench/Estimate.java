package dev.sleet.bench;

import java.util.List;
import org.openjdk.jmh.util.ListStatistics;

/** A mean and its error as JMH states it: half of the 99.9% confidence interval, or NaN under three samples. */
public record Estimate(double mean, double error) {

    public static Estimate of(List<Double> samples) {
        ListStatistics statistics = new ListStatistics();
        samples.forEach(statistics::addValue);
        return new Estimate(statistics.getMean(), statistics.getMeanErrorAt(0.999));
    }

    /** Returns the ratio of two independent estimates. */
    public Estimate over(Estimate divisor) {
        double ratio = mean / divisor.mean;
        return new Estimate(ratio, ratio * Math.hypot(error / mean, divisor.error / divisor.mean));
    }

    /** Judges the mean, and says so if the error reaches the other side of the limit. */
    public String verdict(boolean met, double limit) {
        return Report.verdict(met) + (Math.abs(mean - limit) >= error ? "" : ", within the error");
    }

    @Override
    public String toString() {
        return Report.number(mean) + " ± " + Report.number(error);
    }
}
