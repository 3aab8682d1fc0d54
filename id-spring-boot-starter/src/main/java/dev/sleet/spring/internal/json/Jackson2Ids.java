package dev.sleet.spring.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;

/** The serializer for Jackson 2. */
public final class Jackson2Ids extends JsonSerializer<Object> implements ContextualSerializer {

    @Override
    public JsonSerializer<?> createContextual(SerializerProvider provider, BeanProperty property)
            throws JsonMappingException {
        JavaType type = property.getType();
        JavaType element = type.isCollectionLikeType() ? type.getContentType() : type;
        boolean isPlain = (element.hasRawClass(long.class) || element.hasRawClass(Long.class))
                && provider.getAnnotationIntrospector().findSerializationConverter(property.getMember()) == null;
        return isPlain ? provider.findPrimaryPropertySerializer(type, property) : this;
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider) throws IOException {
        TokenBuffer buffer = provider.bufferForValueConversion();
        provider.defaultSerializeValue(value, buffer);
        try (JsonParser tokens = buffer.asParser()) {
            while (tokens.nextToken() != null) {
                if (tokens.currentToken().isNumeric()) {
                    out.writeString(tokens.getText());
                } else {
                    out.copyCurrentEvent(tokens);
                }
            }
        }
    }
}
