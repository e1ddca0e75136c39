package dev.yonder.internal.runtime.monitoring;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.settings.Setting;
import java.lang.management.ManagementFactory;
import javax.management.InstanceAlreadyExistsException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** A rank's place in the platform's MBean server. Only this class names JMX, whose module the runtime may lack. */
final class BeanRegistration {
    private final @Nullable ObjectName name;

    /** Starts the server if need be, which takes tenths of a second. A job runs the same if its bean is refused. */
    BeanRegistration(Engine engine, RankCounters counters) {
        ObjectName taken = null;
        try {
            taken = register(engine, counters);
        } catch (JMException | RuntimeException e) {
            warn("cannot register the MXBean of rank " + engine.rank(), e);
        }
        name = taken;
    }

    /** Whether something else, such as an exporter or a console, has paid for starting JMX. */
    static boolean hasServer() {
        return !MBeanServerFactory.findMBeanServer(null).isEmpty();
    }

    /** The bean's name holds nothing that changes when a job is restarted, so that monitoring charts continue. */
    private static ObjectName register(Engine engine, RankCounters counters) throws JMException {
        String address = engine.settings().text(Setting.RENDEZVOUS_ADDRESS);
        String plain = "dev.yonder:type=Rank,job=" + (address.isEmpty() ? "local" : ObjectName.quote(address))
                + ",rank=" + engine.rank();
        RankBean bean = new RankBean(engine, counters);
        for (int instance = 1; ; instance++) {
            ObjectName name = new ObjectName(instance == 1 ? plain : plain + ",instance=" + instance);
            try {
                return ManagementFactory.getPlatformMBeanServer()
                        .registerMBean(bean, name)
                        .getObjectName();
            } catch (InstanceAlreadyExistsException ofAnotherJob) {
                // Another job in this JVM has the name, so the next instance number is tried.
            }
        }
    }

    void cancel() {
        try {
            if (name != null) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
            }
        } catch (InstanceNotFoundException removedByAnother) {
            // Other code has unregistered the bean already.
        } catch (JMException e) {
            warn("cannot unregister " + name, e);
        }
    }

    private static void warn(String text, Exception cause) {
        System.getLogger("dev.yonder").log(System.Logger.Level.WARNING, text, cause);
    }
}
