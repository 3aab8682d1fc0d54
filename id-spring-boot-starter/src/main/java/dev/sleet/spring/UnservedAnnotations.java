package dev.sleet.spring;

import dev.sleet.core.SetupException;
import dev.sleet.spring.internal.entity.IdAttributes;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * Warns of an annotated class that none of the application's libraries could fill: a MongoDB document, say, or a row for
 * {@code JdbcTemplate}. It does not stop the start, as the class may be shared with a service that does fill it.
 */
record UnservedAnnotations(ApplicationContext context) implements SmartInitializingSingleton {
    private static final Log LOG = LogFactory.getLog("dev.sleet");

    /** These two can store any class, so only an insert would show which classes they do store. */
    private static final List<String> STORE_ANY_CLASS = List.of(
            "org.apache.ibatis.session.SqlSessionFactory", "org.springframework.data.jdbc.core.JdbcAggregateTemplate");

    @Override
    public void afterSingletonsInstantiated() {
        if (AutoConfigurationPackages.has(context) && STORE_ANY_CLASS.stream().noneMatch(this::isPresent)) {
            boolean hasHibernate = isPresent("org.hibernate.SessionFactory");
            var scanner = new ClassPathScanningCandidateComponentProvider(false, context.getEnvironment());
            scanner.setResourceLoader(context);
            scanner.addIncludeFilter((file, files) -> isUnserved(file.getAnnotationMetadata(), hasHibernate));
            AutoConfigurationPackages.get(context).stream()
                    .filter(name -> !name.isEmpty())
                    .flatMap(name -> scanner.findCandidateComponents(name).stream())
                    .forEach(found -> LOG.warn("Nothing will fill the @SleetId or @SleetKey in "
                            + found.getBeanClassName() + ". They work under Hibernate, MyBatis, MyBatis-Plus and Spring"
                            + " Data JDBC. Elsewhere, call the IdGenerator."));
        }
    }

    private boolean isUnserved(AnnotationMetadata type, boolean hasHibernate) {
        if (hasHibernate
                && type.getAnnotationTypes().stream().anyMatch(name -> name.startsWith("jakarta.persistence."))) {
            return false;
        }
        try {
            // The metadata does not tell of fields, so the class has to be loaded.
            return !IdAttributes.of(ClassUtils.forName(type.getClassName(), context.getClassLoader()), "id")
                    .isEmpty();
        } catch (SetupException misplaced) {
            return true;
        } catch (ClassNotFoundException | LinkageError | IllegalStateException needsAnAbsentLibrary) {
            return false;
        }
    }

    private boolean isPresent(String className) {
        return ClassUtils.isPresent(className, context.getClassLoader());
    }
}
