package dev.sleet.segment.internal.template;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongUnaryOperator;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts a value's decimal digits with FF1 (NIST SP 800-38G) and an empty tweak. This is the only class that needs
 * Bouncy Castle.
 */
final class Scrambler implements LongUnaryOperator {
    private static final int RADIX = 10;

    private final FPEParameters parameters;
    private final int width;

    /** An engine serves one thread at a time. A thread that finds this one taken makes another, and does not wait. */
    private final AtomicReference<@Nullable FPEFF1Engine> idleEngine = new AtomicReference<>();

    Scrambler(byte[] key, int width) {
        this.parameters = new FPEParameters(new KeyParameter(key), RADIX, new byte[0]);
        this.width = width;
        idleEngine.set(newEngine());
    }

    /** @throws IllegalArgumentException if the value does not fit the width, where it would repeat a lower one */
    @Override
    public long applyAsLong(long value) {
        byte[] digits = new byte[width];
        long rest = value;
        for (int i = width - 1; i >= 0; i--, rest /= RADIX) {
            digits[i] = (byte) (rest % RADIX);
        }
        if (rest != 0) {
            throw new IllegalArgumentException("value=" + value + " has more than " + width + " digits");
        }
        FPEFF1Engine idle = idleEngine.getAndSet(null);
        FPEFF1Engine engine = idle == null ? newEngine() : idle;
        engine.processBlock(digits, 0, width, digits, 0);
        idleEngine.set(engine);

        long scrambled = 0;
        for (byte digit : digits) {
            scrambled = scrambled * RADIX + digit;
        }
        return scrambled;
    }

    private FPEFF1Engine newEngine() {
        FPEFF1Engine engine = new FPEFF1Engine();
        engine.init(true, parameters);
        return engine;
    }
}
