import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Makes a broker refuse, as a managed service does, a new topic that names its own retention or record size. */
public class NoRetentionPolicy implements CreateTopicPolicy {
    public void validate(RequestMetadata request) {
        for (String name : request.configs().keySet()) {
            if (name.startsWith("retention.") || name.equals("max.message.bytes")) {
                throw new PolicyViolationException(name + " is not yours to set");
            }
        }
    }

    public void configure(Map<String, ?> settings) {}

    public void close() {}
}
